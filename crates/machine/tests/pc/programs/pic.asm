; The interrupt controllers: masks, priority, status and initialisation.

        org     100h
        expect_port 21h, 0F8h
        expect_port 0A1h, 0FFh
        hook    08h, tick
        mov     dx, moved_tick
        dos     2550h
        outb    21h, 0F9h
        outb    43h, 34h
        outw    40h, 1000
        spin    3000
        expect  byte [ticks], 0
        expect_port 20h, 1                      ; requested, but masked

; With no end of interrupt, it comes once and stays in service.
        outb    21h, 0F8h
        spin    3000
        expect  byte [ticks], 1
        outb    20h, 0Bh
        expect_port 20h, 1
        outb    20h, 61h
        expect  byte [ticks], 1                 ; the end of another line's
        outb    20h, 60h
        expect  byte [ticks], 2

; Move the vectors to 50h, and have interrupts end by themselves.
        cli
        outb    20h, 11h
        outb    21h, 50h
        outb    21h, 04h
        outb    21h, 03h
        expect_port 21h, 0
        sti
        hlt
        hlt
        expect  word [ticks], 0202h
        pass

tick:   inc     byte [cs:ticks]
        iret
moved_tick:
        inc     byte [cs:ticks + 1]
        iret
ticks:  db      0, 0
