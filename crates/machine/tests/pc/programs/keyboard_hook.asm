; A handler for IRQ 1 sees prefixes, releases and repeats. Left is tapped, A is held for 46 frames, Esc ends.

        org     100h
        hook    09h, key
        mov     di, seen
        push    cs
        pop     es
.wait:  hlt
        cmp     byte [di - 1], 01h
        jne     .wait
        expect_bytes seen, 0E0h, 4Bh, 0E0h, 0CBh, 1Eh, 1Eh, 1Eh, 1Eh, 1Eh, 1Eh, 9Eh, 01h
        bios    16h, 0
        expect  ax, 4B00h                       ; the BIOS got them too
        pass

key:    push    ax
        in      al, 60h
        stosb
        pop     ax
        chain
        db      0
seen:
