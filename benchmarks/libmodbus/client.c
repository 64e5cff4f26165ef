/* Reads as fast as a server answers, a thread a connection, until standard input closes.
 *
 *     client HOST PORT CONNECTIONS FUNCTION FIRST SPAN COUNT CHECKED
 *
 * Each read takes COUNT registers from a random place among the SPAN that start at FIRST. With CHECKED 1, each must be
 * one more than the one before it. It prints "ready" once connected, and at the end the reads and the seconds.
 */
#include <errno.h>
#include <modbus/modbus.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    pthread_t thread;
    modbus_t *context;
    unsigned seed;
    long reads;
} Reader;

static int function, first, span, count, is_checked;
static atomic_int is_over;

static void fail(const char *what) {
    fprintf(stderr, "%s\n", what);
    _Exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void *keep_reading(void *argument) {
    Reader *reader = argument;
    uint16_t values[MODBUS_MAX_READ_REGISTERS];
    while (!is_over) {
        int start = first + rand_r(&reader->seed) % (span - count + 1);
        int got = function == 3 ? modbus_read_registers(reader->context, start, count, values)
                                : modbus_read_input_registers(reader->context, start, count, values);
        if (got != count) fail(modbus_strerror(errno));
        for (int i = 1; is_checked && i < count; i++)
            if (values[i] != (uint16_t)(values[0] + i)) fail("a read mixed two writes");
        reader->reads++;
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 9) fail("usage: client HOST PORT CONNECTIONS FUNCTION FIRST SPAN COUNT CHECKED");
    int connections = atoi(argv[3]);
    function = atoi(argv[4]), first = atoi(argv[5]), span = atoi(argv[6]);
    count = atoi(argv[7]), is_checked = atoi(argv[8]);
    Reader *readers = calloc(connections, sizeof *readers);
    for (int i = 0; i < connections; i++) {
        readers[i].seed = i + 1;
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
    printf("%ld %f\n", reads, now() - began);
    return 0;
}
