// Prints the types of the C# packages and of the C++ client, from the engine's descriptions.

#include <cstdio>

#include "engine/bindings/generate/model.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): a failure to print should stop the build.
int main(int count, char** arguments) {
  using namespace partylog::bindings;
  const std::string_view wanted = count == 2 ? arguments[1] : "";
  if (wanted == "csharp") {
    print_csharp(model_of_the_engine(), "Engine");
  } else if (wanted == "csharp-client") {
    print_csharp(model_of_a_client(), "Client");
  } else if (wanted == "cpp-types") {
    print_cpp_types(model_of_a_client());
  } else if (wanted == "cpp-fields") {
    print_cpp_fields(model_of_a_client());
  } else {
    (void)std::fputs("usage: partylog_bindings csharp|csharp-client|cpp-types|cpp-fields\n",
                     stderr);
    return 2;
  }
}
