; The timer tick, its hooks, and midnight. The clock starts one second before the year 2000.

        org     100h
        cpu     8086
        mov     dx, user_tick
        dos     251Ch
        hook    08h, timer_tick
        bios    1Ah, 0
        expect  al, 0
        expect  cx, 18h
        expect  dx, 0B0h - 18
        mov     cx, 20
.wait:  hlt
        loop    .wait
        expect  word [calls], 2014h
        set_segment es, 0
        expect  word [es:TICKS], 2
        expect  word [es:TICKS + 2], 0
        bios    1Ah, 0
        expect  al, 1
        bios    1Ah, 0
        expect  al, 0
        dos     2A00h
        expect  cx, 2000
        expect  dx, 0101h

; DOS lets interrupts in, even for a caller who has turned them off.
        cli
.poll:  dos     2C00h
        cmp     dl, 20
        jb      .poll

; A faster timer: 1,000 interrupts a second.
        outb    43h, 34h
        outw    40h, 1193
        sti
        hlt
        mov     byte [calls], 0
        sleep   100000
        expect_between byte [calls], 99, 101
        pass

timer_tick:
        inc     byte [cs:calls]
        chain
user_tick:
        inc     byte [calls + 1]                ; DS is still the program's
        iret
calls:  db      0, 0Ch
