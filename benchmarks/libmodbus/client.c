/* Reads from a server, a thread a connection, until standard input closes.
 *
 *     client HOST PORT CONNECTIONS FUNCTIONS UNITS FIRST SPAN FEWEST MOST PAUSE CHECKED
 *
 * Each read has one of the digits of FUNCTIONS as its function, and goes to a unit from 1 to UNITS, or to 255 if that is
 * 0. It takes FEWEST to MOST registers, or up to 16 times as many bits, from among the SPAN addresses that start at
 * FIRST. All of these are chosen at random. PAUSE is the microseconds between two reads.
 *
 * With CHECKED 1, address a must hold n + a, and a bit must be set where n + a divides by 4. The number n is the
 * server's to change, and it must change within 0.3 s.
 *
 * It prints "ready" once connected, and at the end the reads and the seconds.
 */
#include <errno.h>
#include <modbus/modbus.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    pthread_t thread;
    modbus_t *context;
    unsigned seed;
    long reads;
} Reader;

static const char *functions;
static int units, first, span, fewest, most, pause_us, is_checked;
static atomic_int is_over, first_n = -1, has_changed;

static void fail(const char *what) {
    fprintf(stderr, "%s\n", what);
    _Exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static int between(Reader *reader, int low, int high) { return low + rand_r(&reader->seed) % (high - low + 1); }

static void read_bits(modbus_t *context, int function, int start, int count) {
    uint8_t bits[MODBUS_MAX_READ_BITS];
    int got = (function == 1 ? modbus_read_bits : modbus_read_input_bits)(context, start, count, bits);
    if (got != count) fail(modbus_strerror(errno));
    if (!is_checked || count < 4) return;
    if (bits[0] + bits[1] + bits[2] + bits[3] != 1 || memcmp(bits, bits + 4, count - 4)) fail("wrong bits were read");
}

static void read_registers(modbus_t *context, int function, int start, int count) {
    uint16_t values[MODBUS_MAX_READ_REGISTERS];
    int got = (function == 3 ? modbus_read_registers : modbus_read_input_registers)(context, start, count, values);
    if (got != count) fail(modbus_strerror(errno));
    if (!is_checked) return;
    for (int i = 1; i < count; i++)
        if (values[i] != (uint16_t)(values[0] + i)) fail("wrong registers were read");
    int n = (uint16_t)(values[0] - start);
    if (first_n < 0) first_n = n;
    if (!has_changed && n != first_n) has_changed = 1;
}

static void *keep_reading(void *argument) {
    Reader *reader = argument;
    while (!is_over) {
        int function = functions[between(reader, 0, strlen(functions) - 1)] - '0';
        int longest = function <= 2 ? 16 * most : most;
        int count = between(reader, fewest, longest < span ? longest : span);
        int start = between(reader, first, first + span - count);
        if (units) modbus_set_slave(reader->context, between(reader, 1, units));
        (function <= 2 ? read_bits : read_registers)(reader->context, function, start, count);
        reader->reads++;
        if (pause_us) usleep(pause_us);
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 12) fail("usage: client HOST PORT CONNECTIONS FUNCTIONS UNITS FIRST SPAN FEWEST MOST PAUSE CHECKED");
    int connections = atoi(argv[3]);
    functions = argv[4], units = atoi(argv[5]), first = atoi(argv[6]), span = atoi(argv[7]);
    fewest = atoi(argv[8]), most = atoi(argv[9]), pause_us = atoi(argv[10]), is_checked = atoi(argv[11]);
    Reader *readers = calloc(connections, sizeof *readers);
    for (int i = 0; i < connections; i++) {
        readers[i].seed = getpid() + i;
        readers[i].context = modbus_new_tcp(argv[1], atoi(argv[2]));
        modbus_set_response_timeout(readers[i].context, 10, 0);
        if (modbus_connect(readers[i].context) < 0) fail(modbus_strerror(errno));
    }
    double began = now();
    for (int i = 0; i < connections; i++) pthread_create(&readers[i].thread, NULL, keep_reading, &readers[i]);
    puts("ready");
    fflush(stdout);
    while (getchar() != EOF) {}
    is_over = 1;
    long reads = 0;
    for (int i = 0; i < connections; i++) {
        pthread_join(readers[i].thread, NULL);
        reads += readers[i].reads;
    }
    if (first_n >= 0 && !has_changed && now() - began > 0.3) fail("the values never changed");
    printf("%ld %f\n", reads, now() - began);
    return 0;
}
