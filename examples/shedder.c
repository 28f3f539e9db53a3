/* A bot in C that speaks protocol 1 (docs/protocol.md). It plays as many cards as it can, the
 * weakest such play first, and passes only when it must.
 *
 *     cc -O2 -o shedder examples/shedder.c
 *     bigtwo arena cmd:./shedder greedy greedy greedy
 *
 * It needs only the list of legal moves, so it does without a JSON library.
 */
#include <stdio.h>
#include <string.h>

int main(void) {
    static char line[10000000]; /* Far longer than any message. */
    while (fgets(line, sizeof line, stdin) != NULL) {
        char *next = strstr(line, "\"legal_moves\"");
        if (next == NULL) {
            continue; /* Only a "move" message has them, and no other needs an answer. */
        }
        next = strchr(next, '[');
        const char *list_end = strchr(next, ']'), *best = "pass";
        size_t longest = 0;
        while ((next = strchr(next, '"')) != NULL && next < list_end) {
            char *move = next + 1;
            next = strchr(move, '"');
            *next++ = '\0';
            if (strcmp(move, "pass") != 0 && strlen(move) > longest) {
                best = move;
                longest = strlen(move);
            }
        }
        puts(best);
        fflush(stdout); /* A pipe is buffered: without this the answer would never arrive. */
    }
    return 0;
}
