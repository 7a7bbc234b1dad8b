; Bands of colour in mode 13h, in the syntax of FASM, which must be installed. Any key ends it.

format binary as 'com'
        org     100h

SCREEN_WIDTH    = 320
SCREEN_HEIGHT   = 200

macro set_mode number {
        mov     ax, number
        int     10h
}

start:
        set_mode 13h
        push    0A000h
        pop     es
        mov     di, 0
.row:
        mov     al, [colour]
        mov     cx, SCREEN_WIDTH
        rep     stosb
        inc     [colour]
        cmp     di, SCREEN_WIDTH * SCREEN_HEIGHT
        jb      .row

        mov     ah, 00h                 ; BIOS: wait for a key
        int     16h
        set_mode 03h
        ret

colour  db      32                      ; where the default palette's rainbow begins
