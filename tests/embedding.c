/* Answers one request for each line of standard input, on each of several threads at once. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pawdoku.h"

enum { THREADS = 3, MOST_REQUESTS = 1000 };

static char *requests[MOST_REQUESTS];
static char *replies[THREADS][MOST_REQUESTS];
static int count;

static void *answer(void *own) {
    /* The request after the last is NULL. */
    for (int i = 0; i <= count; i++) ((char **)own)[i] = pawdoku_call(requests[i]);
    return NULL;
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (count < MOST_REQUESTS - 1 && getline(&line, &size, stdin) > 0) requests[count++] = strdup(line);
    free(line);

    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, answer, replies[t]);
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);

    int differences = 0;
    for (int i = 0; i <= count; i++) {
        puts(replies[0][i]);
        for (int t = 1; t < THREADS; t++) differences += strcmp(replies[0][i], replies[t][i]) != 0;
        for (int t = 0; t < THREADS; t++) pawdoku_free(replies[t][i]);
        free(requests[i]);
    }
    pawdoku_free(NULL);
    return differences != 0;
}
