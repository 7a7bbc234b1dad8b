; What the 186 and the 286 added to real mode, and one of their faults.

%include "rounds.inc"

        cpu     286
        org     100h

        mov     dx, out_of_bounds
        service 21h, 2505h
        begin_rounds

        pusha
        push    -2
        push    1234h
        pop     ax
        pop     bx
        imul    cx, si, 7
        imul    dx, [sum], -300
        call    mix
        popa

        rol     ax, 3
        ror     dx, 5
        rcl     si, 9
        rcr     byte [cell], 2
        call    mix
        shl     cx, 4
        shr     word [cell], 3
        sar     di, 6
        call    mix

        enter   4, 0
        mov     [bp - 2], ax
        enter   2, 2
        mov     bx, sp
        leave
        leave

        mov     word [copy], 0
        mov     word [copy + 2], 3FFFh
        bound   si, [copy]

; Colour number [count] is set from a string, and read back into one.
        mov     dx, 3C8h
        mov     al, [count]
        out     dx, al
        inc     dx
        mov     si, sum
        mov     cx, 3
        rep outsb
        mov     dl, 0C7h
        out     dx, al
        mov     dl, 0C9h
        mov     di, cell
        insb
        mov     cl, 2
        rep insb
        mov     bx, [cell]
        smsw    ax
        clts
        end_rounds
        finish  0

out_of_bounds:
        and     si, 0FFFh
        iret
