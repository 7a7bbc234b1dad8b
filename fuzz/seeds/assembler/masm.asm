; A chequerboard in mode 13h, in the syntax of MASM 6. Any key ends it.

        .MODEL  small, pascal
        .186
        .STACK  100h

SCREEN_WIDTH    EQU 320
SCREEN_HEIGHT   EQU 200
SQUARE          EQU 20

        .DATA
colours BYTE    1, 15                   ; blue and white

        .CODE

; Fills one square of the screen at ES. Keeps every register.
fill    PROC    USES ax cx dx di, left:WORD, top:WORD, colour:BYTE
        imul    di, top, SCREEN_WIDTH
        add     di, left
        mov     al, colour
        mov     dx, SQUARE
        .REPEAT
            mov     cx, SQUARE
            rep     stosb
            add     di, SCREEN_WIDTH - SQUARE
            dec     dx
        .UNTIL  ZERO?
        ret
fill    ENDP

        .STARTUP
        mov     ax, 0013h               ; BIOS: set mode 13h
        int     10h
        push    0A000h
        pop     es

        mov     bx, 0                   ; which colour is next
        mov     dx, 0
        .WHILE  dx < SCREEN_HEIGHT
            mov     cx, 0
            .WHILE  cx < SCREEN_WIDTH
                INVOKE  fill, cx, dx, colours[bx]
                xor     bx, 1
                add     cx, SQUARE
            .ENDW
            xor     bx, 1               ; each row begins with the other colour
            add     dx, SQUARE
        .ENDW

        mov     ah, 00h                 ; BIOS: wait for a key
        int     16h
        mov     ax, 0003h               ; BIOS: back to text
        int     10h
        .EXIT   0
        END
