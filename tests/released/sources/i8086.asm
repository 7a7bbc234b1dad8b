; The 8086's instructions, each in several forms.

%include "rounds.inc"

; every_form OPERATION...
%macro every_form 1-*
%rep %0
        %1      ax, si
        %1      bl, ah
        %1      [cell], di
        %1      dx, [cell]
        %1      al, 5Bh
        %1      word [cell + 2], 0C3A5h
        %1      di, -3
        call    mix
%rotate 1
%endrep
%endmacro

; every_shift OPERATION...
%macro every_shift 1-*
%rep %0
        mov     ax, [sum]
        %1      ax, 1
        %1      byte [cell], 1
        mov     cl, al
        and     cl, 7
        %1      dx, cl
        adc     dx, ax
%rotate 1
%endrep
        call    mix
%endmacro

        cpu     8086
        org     100h

        mov     dx, handler
        service 21h, 2504h                      ; INTO
        service 21h, 2503h                      ; INT3
        begin_rounds

        every_form add, adc, sub, sbb, and, or, xor, cmp, test
        every_shift rol, ror, rcl, rcr, shl, shr, sar
        cmp     ax, di
        count_unless CONDITIONS

        inc     ax
        dec     bl
        inc     byte [cell]
        dec     word [cell + 2]
        neg     dx
        not     di
        xchg    ax, dx
        xchg    bh, [cell + 1]
        call    mix

; Multiplication, and division by what cannot overflow.
        mul     bl
        imul    si
        imul    byte [cell]
        mul     word [cell + 2]
        call    mix
        mov     cx, 1234
        xor     dx, dx
        div     cx
        xchg    ax, di
        cwd
        idiv    cx
        mov     ah, 0
        div     cl
        cbw
        idiv    ch
        call    mix

; Decimal arithmetic.
        add     al, bl
        daa
        sub     al, dl
        das
        add     al, dh
        aaa
        sub     al, bh
        aas
        aam
        aad
        salc
        call    mix

; The flags and the stack.
        sahf
        cmc
        lahf
        stc
        adc     si, 0
        clc
        cli
        sti
        pushf
        push    word [cell]
        push    si
        push    cs
        pop     es
        pop     word [copy]
        pop     dx
        popf
        nop
        wait
        lock inc word [copy]

; Addressing.
        mov     bx, cell
        mov     bp, bx
        and     si, 6
        and     di, 6
        mov     [bx + si], ax
        mov     [bp + di + 1], dl
        mov     cx, [es:bx + di]
        mov     byte [si + cell + 8], 77h
        mov     dh, [ss:bp + si + 8]
        and     al, 7
        xlatb
        mov     [copy], ax
        mov     [copy + 2], ds
        lds     si, [copy]
        les     di, [copy]
        call    mix

; Strings.
        mov     si, cell
        mov     di, copy
        movsb
        movsw
        mov     cx, 4
        rep movsw
        std
        lodsb
        lodsw
        stosb
        cld
        stosw
        mov     si, cell
        mov     di, copy
        mov     cx, 16
        repe cmpsb
        cmpsw
        call    mix
        mov     di, copy
        mov     cx, 8
        repne scasb
        scasw
        mov     di, copy
        inc     cx
        rep stosb
        call    mix

; Transfers of control.
        mov     cx, 3
.loop:  add     ax, cx
        loop    .loop
        jcxz    .ended
        not     ax
.ended: mov     cl, 4
.loope: shr     ax, 1
        test    al, 1
        loope   .loope
        mov     cl, 4
.loopne:
        shr     dx, 1
        test    dl, 1
        loopne  .loopne
        mov     bx, drop_one
        push    ax
        call    bx
        mov     word [copy], far_routine
        mov     [copy + 2], cs
        call    far [copy]
        mov     word [copy], .arrived
        jmp     far [copy]
.arrived:
        mov     bx, .onward
        jmp     bx
.onward:
        int3
        add     ax, di
        into

; Ports, and code that patches itself.
        mov     dx, 3C4h
        mov     ax, 0F02h
        out     dx, ax
        in      ax, dx
        in      al, 21h
        out     21h, al
        mov     [.patched + 1], si
        jmp     .patched
.patched:
        mov     cx, 0
        end_rounds

; What differs from one processor to the next.
        push    sp
        pop     ax
        mov     bx, 1
        mov     cl, 33
        shl     bx, cl
        pushf
        pop     dx
        and     dh, 0F0h
        keep    ax, bx, dx
        finish  86

drop_one:
        ret     2
far_routine:
        retf
handler:
        inc     si
        iret
