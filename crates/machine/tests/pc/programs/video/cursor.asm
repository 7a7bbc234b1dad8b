; Functions 01h to 03h and 05h: the cursor and the pages.

        org     100h
%include "video.inc"

        video   03h
        video   0200h, 0000h, 0, 0102h
        video   0200h, 0100h, 0, 0304h
        video   0300h, 0000h
        expect  dx, 0102h
        expect  cx, 0607h
        expect_register CRTC, 0Fh, 82

        video   0501h
        video   0F00h
        expect  bh, 1
        expect_register CRTC, 0Ch, 08h
        expect_register CRTC, 0Eh, 08h
        expect_register CRTC, 0Fh, 244

; A CGA's block grows to fill the cell, unless that is turned off.
        video   0100h, 0, 0007h
        expect_register CRTC, 0Bh, 15
        video   1201h, 34h
        video   0100h, 0, 0007h
        expect_register CRTC, 0Bh, 7
        pass
