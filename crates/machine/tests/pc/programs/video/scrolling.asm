; Functions 06h and 07h, in text and in each layout of graphics.

        org     100h
%include "video.inc"

; expect_scrolling MODE, HIGHEST_COLOUR
; Moves a dot in cell (row 2, column 1) up a row and then down two, in a window that leaves out column 0.
%macro expect_scrolling 2
        video   %1
        video   0C01h, 0, 9, 19
        video   0C01h, 0, 1, 19
        video   0601h, 0000h, 0001h, 0404h
        expect_pixel 9, 11, 1
        expect_pixel 9, 19, 0
        video   0702h, 0FF00h, 0001h, 0404h
        expect_pixel 9, 27, 1
        expect_pixel 1, 19, 1
        expect_pixel 39, 15, %2
        expect_pixel 40, 15, 0
%endmacro

        expect_scrolling 04h, 3
        expect_scrolling 06h, 1
        expect_scrolling 0Dh, 15
        expect_scrolling 13h, 255

        video   03h
        set_segment es, 0B800h
        mov     word [es:160], 1F41h
        video   0601h, 2000h, 0, 0FFFFh
        expect  word [es:0], 1F41h
        expect  word [es:3998], 2020h
        expect  word [es:4000], 0720h
        video   0600h, 4E00h, 0, 0
        expect  word [es:0], 4E20h
        expect  word [es:2], 0720h
        pass
