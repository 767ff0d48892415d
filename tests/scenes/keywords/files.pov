// Writes a file in the current folder, and reads it back.
#include "grid.inc"
#fopen Out "numbers.txt" write
#write (Out, 0.25, ",")
#fclose Out
#fopen Out "numbers.txt" append
#write (Out, <1, 0, 0>)
#fclose Out
#fopen In "numbers.txt" read
#read (In, Radius, Tint)
sphere { 0, 4 * Radius pigment { rgb Tint } Next() }

#fopen Out "numbers.bin" write
#write (Out, uint8 1, sint8 -1, uint16be 2, uint16le 2, sint16be -2, sint16le -2,
        sint32be -3, sint32le -3)
#fclose Out
