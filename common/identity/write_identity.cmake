# Writes OUTPUT, which defines the version and the tracer's identity. The
# identity is a hash of the files that LIST names, by their paths below ROOT.
file(READ ${LIST} files)
set(hashes "")
foreach(file IN LISTS files)
  file(READ ${file} text)
  string(REPLACE "\r" "" text "${text}")
  string(SHA256 hash "${text}")
  file(RELATIVE_PATH name ${ROOT} ${file})
  string(APPEND hashes "${name} ${hash}\n")
endforeach()
string(SHA256 identity "${hashes}")
string(SUBSTRING ${identity} 0 16 identity)
file(WRITE ${OUTPUT} "namespace tileray {
const char* TilerayVersion() { return \"${VERSION}\"; }
const char* TracerIdentity() { return \"${identity}\"; }
}
")
