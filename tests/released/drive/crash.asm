; Plots three pixels and then divides by zero. It runs as a source, so that its results have labels and lines.

        org     100h

start:  mov     ax, 13h
        int     10h
        push    0A000h
        pop     es
        mov     di, 320 * 100 + 160
        mov     cx, 3
.next:  call    plot
        loop    .next
        div     cx

plot:   mov     al, 15
        stosb
        inc     byte [plotted]
        ret

plotted: db     0
