; Functions 0Ch and 0Dh, and characters in graphics modes.

        org     100h
%include "video.inc"

; expect_drawing MODE, COLOUR
%macro expect_drawing 2
        video   %1
        video   0C00h + %2, 0, 317, 199
        expect_pixel 317, 199, %2
        expect_pixel 316, 199, 0

; A character replaces its whole cell, and can be read back.
        video   0C00h + %2, 0, 7, 7
        video   0900h + 'A', %2, 1
        video   0800h
        expect  al, 'A'
%endmacro

; Bit 7 of the colour undoes both.
%macro expect_xor 2
        expect_drawing %1, %2
        video   0C80h + %2, 0, 317, 199
        expect_pixel 317, 199, 0
        video   0900h + 'A', 80h + %2, 1
        video   0800h
        expect  al, 0
%endmacro

        expect_xor 04h, 2
        expect_xor 06h, 1
        expect_xor 0Dh, 9
        expect_xor 10h, 14
        expect_xor 11h, 1
        expect_xor 12h, 6
        expect_drawing 13h, 200

        video   0Dh
        video   0C05h, 0100h, 0, 0
        expect_pixel 0, 0, 0
        video   0D00h, 0100h, 0, 0
        expect  al, 5
        pass
