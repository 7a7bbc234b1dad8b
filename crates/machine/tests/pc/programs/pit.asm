; Reading the timer: latches, read-back, the modes, and port 61h. An instruction takes 1.193 cycles.

        org     100h
        cli
        outb    43h, 34h
        outw    40h, 10000
        spin    1000
        outb    43h, 0
        spin    1000
        outb    43h, 0                          ; a second latch changes nothing
        inw     40h
        expect_between ax, 8795, 8807
        inw     40h
        expect_between ax, 7500, 7680

        outb    43h, 36h
        outw    40h, 10000
        spin    1000                            ; a square wave counts by twos
        outb    43h, 0C2h
        expect_port 40h, 0B6h
        inw     40h
        expect_between ax, 7590, 7614
        outb    43h, 35h
        outw    40h, 5000h
        spin    1000                            ; decimal
        outb    43h, 0
        inw     40h
        expect_between ax, 3795h, 3807h
        outb    43h, 24h
        outb    40h, 80h
        spin    1000
        expect_port 40h, 7Bh                    ; the high byte alone

; Counter 2 waits for its gate, and its output shows in port 61h.
        outb    43h, 0B0h
        outw    42h, 600
        spin    1000
        in      al, 61h
        test    al, 20h
        require z
        outb    61h, 1
        spin    450
        in      al, 61h
        test    al, 20h
        require z
        spin    100
        in      al, 61h
        and     al, 23h
        expect  al, 21h

; The refresh bit flips every 15.085 microseconds: 397 times in 6,000 instructions.
        xor     bx, bx
        mov     cx, 1000
.watch: mov     ah, al
        in      al, 61h
        xor     ah, al
        shl     ah, 4
        adc     bx, 0
        loop    .watch
        expect_between bx, 396, 399

; Mode 0 interrupts once.
        hook    08h, tick
        sti
        outb    43h, 30h
        mov     byte [ticks], 0
        outw    40h, 1000
        spin    700
        expect  byte [ticks], 0
        sleep   200000
        expect  byte [ticks], 1
        pass

tick:   inc     byte [cs:ticks]
        chain
ticks:  db      0
