; The Sound Blaster, its mixer, the MIDI port and the printer port answer as drivers expect.

%include "sound/cards.inc"

        org     100h
        dsp     0E1h                            ; A reset drops this answer.
        port    226h, 1
        port    226h, 0
        expect_port 22Eh, 0FFh
        expect_port 22Ah, 0AAh
        expect_port 22Eh, 7Fh
        dsp     0E1h, 0E0h, 5Ah, 0E4h, 33h, 0E8h, 0D1h, 0D8h
        expect_port 22Ah, 4
        expect_port 22Ah, 5
        expect_port 22Ah, 0A5h
        expect_port 22Ah, 33h
        expect_port 22Ah, 0FFh

        mixer   22h, 0D3h                       ; The Pro's master volume is a view of the 16's.
        expect_port 225h, 0D3h
        port    224h, 31h
        expect_port 225h, 38h
        mixer   0, 0
        port    224h, 22h
        expect_port 225h, 0FFh
        port    224h, 80h
        expect_port 225h, 04h
        port    224h, 81h
        expect_port 225h, 22h

        hook    0Fh, count
        outb    21h, 78h
        dsp     0F2h
        expect  cx, 1
        dsp     0F2h                            ; No second interrupt comes until the first is acknowledged.
        expect  cx, 1
        port    224h, 82h
        expect_port 225h, 1
        expect_port 22Eh, 7Fh
        dsp     0F3h
        expect  cx, 2
        expect_port 225h, 2
        expect_port 22Fh, 0FFh
        expect_port 225h, 0

        expect_port 331h, 0BFh
        port    331h, 0FFh
        expect_port 331h, 3Fh
        expect_port 330h, 0FEh
        expect_port 331h, 0BFh

        set_segment es, 40h
        mov     dx, [es:8]
        outb    dx, 55h
        expect_port 378h, 55h

        mov     ds, [2Ch]
        expect_bytes 32, "BLASTER=A220 I7 D1 H5 P330 T6", 0
        pass

count:  push    ax
        inc     cx
        outb    20h, 20h
        pop     ax
        iret
