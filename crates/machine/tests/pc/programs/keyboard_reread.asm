; A handler that reads some scancodes twice does not hold up the others. A is tapped and Esc pressed, all at once.

        org     100h
        hook    09h, key
        sleep   50000
        expect_port 60h, 01h
        pass

key:    push    ax
        in      al, 60h
        test    al, 80h
        jnz     .done
        in      al, 60h
.done:  outb    20h, 20h
        pop     ax
        iret
