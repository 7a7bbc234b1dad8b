; A cursor far off the screen writes wherever its address wraps to, and stays in one row.

        org     100h
%include "video.inc"

BLOCK   equ     0DBh
%macro expect_blocks 3                          ; row, column, colour
        expect  byte [es:(%1 * 8 * 320 + %2 * 8) & 0FFFFh], %3
        expect  byte [es:(%1 * 8 * 320 + %2 * 8 + 15) & 0FFFFh], %3
%endmacro

        video   13h
        set_segment es, 0A000h
        video   0200h, 0, 0, 114 << 8 | 150
        video   0E00h + BLOCK, 5
        video   0E00h + BLOCK, 5
        expect_blocks 114, 150, 5
        video   0200h, 0, 0, 170 << 8 | 60
        video   0900h + BLOCK, 6, 2
        expect_blocks 170, 60, 6
        pass
