/* Under LD_PRELOAD, stops a process amid its messages to PostgreSQL. A file in PAUSE_DIR that is
   named after the process arms it, and holds a count and a text. A thread's messages are counted
   from the first with that text. The last is cut at a random byte, and the process stops there. */

#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static _Thread_local int messages_left;

static void arm_if_named(const void* bytes, size_t size) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%d", getenv("PAUSE_DIR"), getpid());
  FILE* file = fopen(path, "r");
  if (file == NULL) return;
  int count = 0;
  char text[100];
  if (fscanf(file, "%d %99[^\n]", &count, text) == 2 && memmem(bytes, size, text, strlen(text)) &&
      unlink(path) == 0)
    messages_left = count;
  fclose(file);
}

ssize_t send(int socket, const void* bytes, size_t size, int flags) {
  int domain = 0;
  getsockopt(socket, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof domain});
  if (domain == AF_UNIX && messages_left == 0) arm_if_named(bytes, size);
  const int pauses = domain == AF_UNIX && messages_left > 0 && --messages_left == 0;
  /* Half of them lack only their last few bytes, when the statements have taken their locks. */
  if (pauses && size > 1)
    size -= 1 + (size_t)clock() / 2 % (clock() % 2 && size > 30 ? 30 : size - 1);
  const ssize_t sent = syscall(SYS_sendto, socket, bytes, size, flags, NULL, 0);
  if (pauses) raise(SIGSTOP);
  return sent;
}
