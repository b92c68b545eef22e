// Preloaded into a server, it stands in for the name service. Every name in `.test` is 127.0.0.1,
// but a lookup hangs while the directory NAMES has a file of that name, and adds a byte to it.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int getaddrinfo(const char* name, const char* service, const struct addrinfo* hints,
                struct addrinfo** found) {
  __typeof__(getaddrinfo)* real = dlsym(RTLD_NEXT, "getaddrinfo");
  if (name == NULL || strstr(name, ".test") == NULL) return real(name, service, hints, found);
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", getenv("NAMES"), name);
  const int file = open(path, O_WRONLY | O_APPEND);
  if (file >= 0 && (write(file, ".", 1) != 1 || close(file) != 0)) abort();
  while (access(path, F_OK) == 0) usleep(10000);
  return real("127.0.0.1", service, hints, found);
}
