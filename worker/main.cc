#include "worker/program.h"

int main(int argc, char** argv) { return tileray::RunWorker(argc, argv); }
