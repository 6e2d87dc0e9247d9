/* The pawdoku engine: one JSON request in, one JSON reply out. docs/engine.md lists the calls. */
#ifndef PAWDOKU_H
#define PAWDOKU_H

#ifdef __cplusplus
extern "C" {
#endif

/* Both strings are UTF-8. The reply is never NULL, and holds either "result" or "error": bad JSON,
 * bad rules and a failure inside the engine all come back as errors. Calls may run on several
 * threads at once. */
char *pawdoku_call(const char *request);

/* Frees a reply, which must not have been changed. NULL is allowed. */
void pawdoku_free(char *reply);

#ifdef __cplusplus
}
#endif

#endif
