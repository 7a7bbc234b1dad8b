; Functions 0Bh and 10h.

        org     100h
%include "video.inc"

; expect_colour ENTRY, RED, GREEN, BLUE
%macro expect_colour 4
        video   1015h, %1
        expect  dh, %2
        expect  cx, %3 << 8 | %4
%endmacro

        video   04h
        video   0B00h, 0009h
        video   0B00h, 0100h
        video   1009h, 0, 0, buffer
        expect  word [buffer], 0211h
        expect  word [buffer + 2], 0604h
        expect  byte [buffer + 16], 11h

        video   12h
        video   1002h, 0, 0, buffer
        video   1007h, 3
        expect  bh, 06h
        video   1000h, 2503h
        video   1007h, 3
        expect  bh, 25h
        video   1001h, 0500h
        video   1008h
        expect  bh, 5

; Page 3 of 16.
        video   1013h, 0100h
        video   1013h, 0301h
        video   101Ah
        expect  bx, 0301h

        video   13h
        video   1010h, 200, 0203h, 0100h
        expect_colour 200, 1, 2, 3
        video   1012h, 10, 2, colours
        video   1017h, 11, 1, buffer
        expect  word [buffer], 3F00h
        video   101Bh, 10, 2
        expect_colour 10, 19, 19, 19
        expect_colour 11, 37, 37, 37
        video   1018h, 0Fh
        video   1019h
        expect  bl, 0Fh
        pass

colours: db 63, 0, 0, 0, 63, 0
buffer:  times 17 db 0
