; Lets everything that can come from outside leave a mark on the screen, until Esc.
; The recording beside this file is of these very bytes, so neither may change.
        org 100h

        mov ax, 13h
        int 10h
        push 0A000h
        pop es

        mov ax, 3D00h           ; Row 0: the file.
        mov dx, name
        int 21h
        mov bx, ax
        mov ah, 3Fh
        mov cx, 320
        mov dx, 8000h
        int 21h
        mov cx, ax
        mov si, dx
        xor di, di
        rep movsb

        xor ax, ax
        int 33h
        mov di, 320
next:   mov dx, 3DAh
.leave: in al, dx
        test al, 8
        jnz .leave
.enter: in al, dx
        test al, 8
        jz .enter

        mov ax, 3               ; A dot under the mouse, which is yellow while a button is down.
        int 33h
        shr cx, 1
        imul si, dx, 320
        add si, cx
        add bl, 13
        mov [es:si], bl

        inc di                  ; From row 1: each key, at a place that tells its frame.
        mov ah, 1
        int 16h
        jz next
        mov ah, 0
        int 16h
        mov [es:di], al
        cmp al, 27
        jne next
        ret

name:   db 'ROW.DAT', 0
