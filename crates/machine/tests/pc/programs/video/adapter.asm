; Functions 12h and 1Ah to 1Ch.

        org     100h
%include "video.inc"

        video   1A00h
        expect  al, 1Ah
        expect  bl, 8
        video   1200h, 0FF10h
        expect  bx, 0003h

        video   12h
        mov     di, buffer
        video   1B00h
        expect  al, 1Bh
        expect  byte [buffer + 04h], 12h        ; mode
        expect  byte [buffer + 22h], 30         ; rows
        expect  word [buffer + 27h], 16         ; colours
        expect  byte [buffer + 2Ah], 3          ; 480 lines

; The state of mode 12h survives a visit to mode 13h.
        video   1C00h, 0, 7
        expect  al, 1Ch
        video   1C01h, buffer, 7
        video   13h
        video   1C02h, buffer, 7
        video   0F00h
        expect  al, 12h
        expect_register CRTC, 12h, 0DFh
        video   1015h, 6
        expect  cx, 2A00h

; Mode sets can be told to leave the DAC alone, or to load greys.
        video   1201h, 31h
        expect  al, 12h
        video   13h
        video   1015h, 6
        expect  cx, 2A00h
        video   1200h, 31h
        video   1200h, 33h
        video   13h
        video   1015h, 4
        expect  cx, 0D0Dh

        video   1201h, 36h
        expect_register SEQUENCER, 1, 21h
        pass

buffer:
