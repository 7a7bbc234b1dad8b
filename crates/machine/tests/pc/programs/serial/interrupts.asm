; A handler for IRQ 4 sends a word, and gathers its echo.

%include "serial/uart.inc"

        org     100h
        hook    0Ch, handler
        outb    21h, 0E8h
        put     ENABLE, 3
        sleep   5000                            ; Nothing happens without OUT2.
        expect  word [next_out], word_out
        put     MODEM_CONTROL, 0Bh
        sleep   15000
        expect_bytes word_in, "HELLO", 0
        expect_port CAUSE, 1
        pass

; It serves one cause each time, so each must come as a new request.
handler:
        pusha
        mov     dx, CAUSE
        in      al, dx
        mov     dx, DATA
        cmp     al, 2
        je      .send
        expect  al, 4
        in      al, dx
        mov     di, [next_in]
        mov     [di], al
        inc     word [next_in]
        jmp     .done
.send:  mov     si, [next_out]
        lodsb
        test    al, al
        jz      .done
        out     dx, al
        mov     [next_out], si
.done:  outb    20h, 20h
        popa
        iret

next_out:       dw word_out
next_in:        dw word_in
word_out:       db "hello", 0
word_in:        times 8 db 0
