/* The peer: a libmodbus server on a free loopback port, which it prints.
 *
 *     server SIZE
 *
 * Each of its four tables has SIZE addresses. While it is being read they get new values every 10 ms, of the kind that
 * client.c checks.
 */
#include <modbus/modbus.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { MOST_SOCKETS = 128 };

static void renew(modbus_mapping_t *tables, int size) {
    static long shown = -1;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long n = time.tv_sec * 100 + time.tv_nsec / 10000000;
    if (n == shown) return;
    shown = n;
    for (int a = 0; a < size; a++) {
        tables->tab_registers[a] = tables->tab_input_registers[a] = n + a;
        tables->tab_bits[a] = tables->tab_input_bits[a] = (n + a) % 4 == 0;
    }
}

int main(int argc, char **argv) {
    int size = argc == 2 ? atoi(argv[1]) : 100;
    signal(SIGPIPE, SIG_IGN);
    modbus_t *context = modbus_new_tcp("127.0.0.1", 0);
    modbus_mapping_t *tables = modbus_mapping_new(size, size, size, size);
    int listener = modbus_tcp_listen(context, MOST_SOCKETS), on = 1;
    struct sockaddr_in address;
    socklen_t address_size = sizeof address;
    if (listener < 0 || getsockname(listener, (struct sockaddr *)&address, &address_size) < 0) {
        perror("listen");
        return 1;
    }
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);

    struct pollfd sockets[MOST_SOCKETS] = {{listener, POLLIN, 0}};
    int count = 1;
    while (poll(sockets, count, -1) >= 0) {
        renew(tables, size);
        for (int i = count - 1; i > 0; i--) {
            if (!sockets[i].revents) continue;
            uint8_t request[MODBUS_TCP_MAX_ADU_LENGTH];
            modbus_set_socket(context, sockets[i].fd);
            int length = modbus_receive(context, request);
            if (length > 0) modbus_reply(context, request, length, tables);
            if (length < 0) {
                close(sockets[i].fd);
                sockets[i] = sockets[--count];
            }
        }
        if (sockets[0].revents && count < MOST_SOCKETS) {
            int accepted = accept(listener, NULL, NULL);
            setsockopt(accepted, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
            sockets[count++] = (struct pollfd){accepted, POLLIN, 0};
        }
    }
    return 1;
}
