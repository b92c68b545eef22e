# What partylog builds and tests with, for a machine without root or without Debian's packages:
#   micromamba create -f cmake/environment.yml && micromamba activate partylog
name: partylog
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake
  - ninja
  - pkg-config
  - rocksdb
  - capnproto
  - cli11
  - libboost-devel
  - openssl
  - fmt
  - tomlplusplus
  - libabseil
  - zstd
  - libutf8proc
  - zlib
  - libpq
  - libcurl
  # For the tests. Those of the server and the console need more, which ./dev installs on Debian.
  - catch2
  - rapidcheck
  - python
  - postgresql
