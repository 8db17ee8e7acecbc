/* A web server on loopback, which stands in for the Protein Data Bank. */
#ifndef TESTS_SUPPORT_SERVER_H
#define TESTS_SUPPORT_SERVER_H

#include "support/support.h"

#include <pthread.h>

/* Gives every request the one reply, except that "/moved/..." is redirected to `location`, and that
 * the first `refusals` requests get the head `refusal`. */
typedef struct test_server {
    int socket, port;
    pthread_t thread;
    pthread_mutex_t lock;
    const char *head, *body, *location, *refusal;
    size_t body_size, request_count, refusals;
    char request[4096];
} test_server;
extern test_server server;

/* A group's set-up and tear-down. GESSO_PDB_URL names the server, and the cache is a scratch one.
 */
int start_server(void **state);
int stop_server(void **state);

const char *address(const char *protocol, const char *path);
/* `head` is a status and any headers. The count of requests starts again. */
void reply(const char *head, const char *body, size_t body_size);
/* After reply(): the next `count` requests get this status and these headers instead. */
void refuse(size_t count, const char *head);

#endif
