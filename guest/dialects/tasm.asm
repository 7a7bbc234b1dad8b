; The XOR pattern in mode 13h, in TASM's IDEAL mode. Any key ends it.

IDEAL
MODEL small
STACK 100h

SCREEN_WIDTH    = 320
SCREEN_HEIGHT   = 200

DATASEG
row     dw 0

CODESEG

; Draws one row, where each pixel's colour is its x XOR its y.
; In: y on the stack, and ES at the screen. Changes AX, BX, DX and DI.
PROC draw_row
        ARG     y:word = ARGUMENTS_SIZE
        push    bp
        mov     bp, sp
        mov     ax, SCREEN_WIDTH
        mul     [y]
        mov     di, ax
        mov     bx, 0
@@pixel:
        mov     al, bl
        xor     al, [byte y]
        mov     [es:di+bx], al
        inc     bx
        cmp     bx, SCREEN_WIDTH
        jb      @@pixel
        pop     bp
        ret     ARGUMENTS_SIZE
ENDP draw_row

start:
        mov     ax, @data
        mov     ds, ax
        mov     ax, 0013h               ; BIOS: set mode 13h
        int     10h
        mov     ax, 0A000h
        mov     es, ax
@@next_row:
        push    [row]
        call    draw_row
        inc     [row]
        cmp     [row], SCREEN_HEIGHT
        jb      @@next_row

        mov     ah, 00h                 ; BIOS: wait for a key
        int     16h
        mov     ax, 0003h               ; BIOS: back to text
        int     10h
        mov     ax, 4C00h               ; DOS: exit
        int     21h
END start
