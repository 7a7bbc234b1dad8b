; INT 33h. The mouse moves to (100,50), clicks at (20,30), moves to (319,199) and clicks its right button.

        org     100h
%macro await 2
        .await%1%2:
        bios    33h, 3
        cmp     %1, %2
        jne     .await%1%2
%endmacro
        bios    10h, 13h
        bios    33h, 0
        expect  ax, 0FFFFh
        bios    33h, 3
        expect  bx, 0
        expect  cx, 320
        expect  dx, 100
        await   cx, 200
        expect  dx, 50
        await   bx, 1
        await   bx, 0
        bios    33h, 5
        expect  bx, 1
        expect  cx, 40
        expect  dx, 30
        xor     bx, bx
        bios    33h, 5
        expect  bx, 0
        bios    33h, 0Bh
        expect  cx, -160
        expect  dx, -40

; A range in pixels, a range that confines, and a handler for the right button.
        xor     cx, cx
        mov     dx, 319
        bios    33h, 7
        mov     dx, 150
        bios    33h, 8
        mov     cx, 18h
        mov     dx, handler
        bios    33h, 0Ch
        mov     bp, 1234h
.wait:  hlt
        cmp     byte [events], 18h
        jne     .wait
        expect_bytes events, 18h, 2, 319 - 256, 150
        expect  bp, 1234h
        mov     cx, 500
        mov     dx, 7
        bios    33h, 4
        bios    33h, 3
        expect  cx, 319
        expect  dx, 7
        pass

handler:
        or      [cs:events], al
        or      [cs:events + 1], bl
        mov     [cs:events + 2], cl
        mov     [cs:events + 3], dl
        xor     bp, bp
        retf
events: dd      0
