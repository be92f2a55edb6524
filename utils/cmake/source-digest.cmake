# A script: writes to HEADER a digest of the files SOURCES. wscript computes the same.

list(SORT SOURCES)
set(hashes "")
foreach(source ${SOURCES})
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 digest "${hashes}")
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE ${HEADER} "constexpr const char* NS3_CHARGING_SOURCE_DIGEST = \"${digest}\";\n")
