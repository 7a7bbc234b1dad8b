; Does everything that makes a step more than one plain instruction, for ever.
        org 100h

        mov ax, 13h
        int 10h
        push 0A000h
        pop es
        mov ax, 251Ch
        mov dx, tick
        int 21h
        mov al, 34h             ; A timer interrupt about every 500 instructions at 1 MIPS.
        out 43h, al
        mov ax, 600
        out 40h, al
        mov al, ah
        out 40h, al

again:  mov cx, 1500            ; Long enough to be interrupted.
        mov al, [ticks]
        rep stosb
        inc byte [patch + 1]
patch:  mov dl, 0
        mov ah, 2
        int 21h
        fld1
        fadd dword [sum]
        fstp dword [sum]
        hlt
        mov ah, 1
        int 16h
        jz .no_key
        mov ah, 0
        int 16h
        add [ticks], ax
.no_key:
        test byte [patch + 1], 3
        jnz again
        mov dx, 3DAh
.wait:  in al, dx
        test al, 8
        jz .wait
        jmp again

tick:   inc word [cs:ticks]
        iret

ticks:  dw 0
sum:    dd 0.0
