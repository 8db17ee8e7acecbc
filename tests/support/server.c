#include "support/server.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

test_server server = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *serve(void *user) {
    for (int client; (client = accept(server.socket, NULL, NULL)) >= 0; close(client)) {
        pthread_mutex_lock(&server.lock);
        memset(server.request, 0, sizeof server.request);
        recv(client, server.request, sizeof server.request - 1, 0);
        server.request_count++;
        if (server.request_count <= server.refusals) {
            dprintf(client, "HTTP/1.0 %s\r\n\r\n", server.refusal);
        } else if (strstr(server.request, "GET /moved/")) {
            dprintf(client, "HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n", server.location);
        } else {
            send(client, server.head, strlen(server.head), MSG_NOSIGNAL);
            send(client, server.body, server.body_size, MSG_NOSIGNAL);
        }
        pthread_mutex_unlock(&server.lock);
    }
    return user;
}

const char *address(const char *protocol, const char *path) {
    return formatted("%s://127.0.0.1:%d%s", protocol, server.port, path);
}

int start_server(void **state) {
    (void)state;
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof place;
    server.socket = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(server.socket, (struct sockaddr *)&place, size) || listen(server.socket, 4) ||
        getsockname(server.socket, (struct sockaddr *)&place, &size)) {
        abort();
    }
    server.port = ntohs(place.sin_port);
    setenv("no_proxy", "*", 1);
    setenv("GESSO_PDB_URL", address("http", "/files"), 1);
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    return pthread_create(&server.thread, NULL, serve, NULL);
}

int stop_server(void **state) {
    (void)state;
    shutdown(server.socket, SHUT_RDWR);
    return pthread_join(server.thread, NULL);
}

void reply(const char *head, const char *body, size_t body_size) {
    pthread_mutex_lock(&server.lock);
    server.head = formatted("HTTP/1.0 %s\r\n\r\n", head);
    server.body = body;
    server.body_size = body_size;
    server.request_count = server.refusals = 0;
    pthread_mutex_unlock(&server.lock);
}

void refuse(size_t count, const char *head) {
    pthread_mutex_lock(&server.lock);
    server.refusal = head;
    server.refusals = count;
    pthread_mutex_unlock(&server.lock);
}
