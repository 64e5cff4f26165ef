/* The peer: a libmodbus server with 100 holding registers, on a free loopback port, which it prints. */
#include <modbus/modbus.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REGISTERS = 100, MOST_SOCKETS = 128 };

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    modbus_t *context = modbus_new_tcp("127.0.0.1", 0);
    modbus_mapping_t *tables = modbus_mapping_new(0, 0, REGISTERS, 0);
    int listener = modbus_tcp_listen(context, MOST_SOCKETS), on = 1;
    struct sockaddr_in address;
    socklen_t size = sizeof address;
    if (listener < 0 || getsockname(listener, (struct sockaddr *)&address, &size) < 0) {
        perror("listen");
        return 1;
    }
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);

    struct pollfd sockets[MOST_SOCKETS] = {{listener, POLLIN, 0}};
    int count = 1;
    while (poll(sockets, count, -1) >= 0) {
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
