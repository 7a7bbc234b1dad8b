; Function 11h, and the fonts in ROM.

        org     100h
%include "video.inc"

; expect_rows HEIGHT, ROWS
%macro expect_rows 2
        video   1130h
        expect  cx, %1
        expect  dl, %2 - 1
%endmacro

        video   03h
        expect_rows 16, 25
        video   1111h
        expect_rows 14, 28
        video   1112h
        expect_rows 8, 50
        video   1114h
        expect_rows 16, 25
        video   1102h
        expect_rows 16, 25
        video   1201h, 30h
        video   03h
        video   1112h
        expect_rows 8, 43
        video   1103h, 04h
        expect_register SEQUENCER, 3, 04h

; The apex of each font's A.
        video   1130h, 0300h
        expect  word [es:bp + 'A' * 8], 7830h
        video   1130h, 0600h
        expect  word [es:bp + 'A' * 16 + 2], 3810h
        set_segment es, 0F000h
        expect  word [es:0FA6Eh + 'A' * 8], 7830h

        video   12h
        video   1123h, 0, 0, 60
        expect_rows 8, 60

; A program's own font: all of it in mode 13h, the upper half in mode 4.
        video   13h
        set_segment es, cs
        mov     bp, glyph
        video   1121h, 2, 8
        video   0900h, 7, 1
        expect_pixel 0, 0, 7
        expect_pixel 1, 0, 0
        video   04h
        video   1120h
        video   0980h, 3, 1
        expect_pixel 7, 7, 3
        expect_pixel 6, 7, 0
        pass

glyph:  db 80h, 0, 0, 0, 0, 0, 0, 01h
