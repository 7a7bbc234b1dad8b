; Functions 00h and 0Fh, and what a mode set leaves in the BIOS data area.

        org     100h
%include "video.inc"

; expect_mode MODE, COLUMNS, ROWS, CHARACTER_HEIGHT, CRTC_PORT
%macro expect_mode 5
        video   %1
        expect  ax, %1
        video   0F00h, 0FFFFh
        expect  ax, %2 << 8 | %1
        expect  bh, 0
        expect  byte [es:84h], %3 - 1
        expect  word [es:85h], %4
        expect  word [es:63h], %5
%endmacro

        set_segment es, 40h
        expect_mode 00h, 40, 25, 16, 3D4h
        expect_mode 02h, 80, 25, 16, 3D4h
        expect_mode 05h, 40, 25,  8, 3D4h
        expect_mode 06h, 80, 25,  8, 3D4h
        expect_mode 07h, 80, 25, 16, 3B4h
        expect_mode 0Eh, 80, 25,  8, 3D4h
        expect_mode 0Fh, 80, 25, 14, 3B4h
        expect_mode 11h, 80, 30, 16, 3D4h
        expect_mode 13h, 40, 25,  8, 3D4h

; Bit 7 keeps video memory, and is reported back.
        set_segment es, 0A000h
        mov     byte [es:63999], 9
        video   93h
        expect  byte [es:63999], 9
        video   0F00h
        expect  al, 93h
        video   13h
        expect  byte [es:63999], 0

        video   03h
        set_segment es, 0B800h
        expect  word [es:7FFEh], 0720h
        pass
