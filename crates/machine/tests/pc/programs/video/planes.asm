; The write and read modes, as mode 12h programs use them.

        org     100h
%include "video.inc"

        video   12h
        set_segment es, 0A000h

; The map mask chooses the colour.
        set     SEQUENCER, 2, 0101b
        mov     byte [es:0], 0F0h
        set     SEQUENCER, 2, 1111b

; Set/reset draws one pixel, and the latches keep its neighbours.
        set     GRAPHICS, 0, 12
        set     GRAPHICS, 1, 1111b
        set     GRAPHICS, 8, 40h
        or      [es:0], al
        set     GRAPHICS, 1, 0

; Write mode 2, with XOR.
        set     GRAPHICS, 5, 2
        set     GRAPHICS, 3, 18h
        set     GRAPHICS, 8, 18h
        mov     al, 3
        xchg    al, [es:0]
        set     GRAPHICS, 3, 0
        set     GRAPHICS, 8, 0FFh

; Write mode 3 takes its mask from the byte.
        set     GRAPHICS, 5, 3
        mov     al, 01h
        xchg    al, [es:0]

; Write mode 1 copies all four planes to the next row.
        set     GRAPHICS, 5, 1
        mov     al, [es:0]
        mov     byte [es:80], 0

; Read mode 1 finds the pixels of a colour; read mode 0 gives a plane.
        set     GRAPHICS, 5, 8
        set     GRAPHICS, 2, 5
        expect  byte [es:80], 0A0h
        set     GRAPHICS, 5, 0
        set     GRAPHICS, 4, 3
        expect  byte [es:80], 41h

        expect_pixel 0, 1, 5
        expect_pixel 1, 1, 12
        expect_pixel 3, 1, 6
        expect_pixel 4, 1, 3
        expect_pixel 5, 1, 0
        expect_pixel 7, 1, 12
        pass
