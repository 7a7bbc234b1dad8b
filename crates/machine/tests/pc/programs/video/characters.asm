; Functions 08h to 0Ah, 0Eh and 13h in a text mode.

        org     100h
%include "video.inc"

        video   03h
        set_segment es, 0B800h
        video   0200h, 0, 0, 004Fh
        video   0900h + 'a', 1Eh, 3
        video   0A00h + 'b', 55h, 2
        expect  word [es:79 * 2], 1E00h + 'b'
        expect  word [es:81 * 2], 1E00h + 'a'
        expect  word [es:82 * 2], 0720h
        video   0800h
        expect  ax, 1E00h + 'b'

; The teletype keeps attributes and wraps. Backspace stops at the margin, and the bell prints nothing.
        video   0E00h + 'c', 55h
        video   0E08h
        video   0E07h
        video   0E0Ah
        video   0300h
        expect  dx, 0200h
        expect  word [es:79 * 2], 1E00h + 'c'

; The last cell scrolls the screen.
        video   0200h, 0, 0, 184Fh
        video   0E00h + 'd'
        expect  byte [es:(23 * 80 + 79) * 2], 'd'
        expect  word [es:2], 1E00h + 'a'

; A plain string that leaves the cursor, then one with attributes that moves it, both on page 1.
        set_segment es, cs
        mov     bp, plain
        video   1300h, 0142h, 4, 0005h
        video   0300h, 0100h
        expect  dx, 0
        mov     bp, coloured
        video   1303h, 0100h, 2, 0200h
        video   0300h, 0100h
        expect  dx, 0202h
        set_segment es, 0B900h
        expect  word [es:5 * 2], 4200h + 'x'
        expect  word [es:80 * 2], 4200h + 'y'
        expect  word [es:161 * 2], 3400h + 'q'
        pass

plain:    db "x", 13, 10, "y"
coloured: db "p", 12h, "q", 34h
