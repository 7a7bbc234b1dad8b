; Copies standard input to standard output.

        org     100h
again:  xor     bx, bx
        mov     cx, 200
        mov     dx, buffer
        dos_ok  3F00h
        mov     cx, ax
        jcxz    done
        inc     bx
        dos_ok  4000h
        jmp     again
done:   pass
buffer:
