; Waits in exit_on_key, and reports what it leaves behind when it calls DOS to exit.

        cpu     8086
        org     100h

VIDEO_GET_MODE          equ 0Fh
DOS_SET_VECTOR          equ 25h
DOS_GET_VECTOR          equ 35h

        jmp     main

%include "lib/keyboard.inc"

        section .text

main:
        mov     ax, DOS_GET_VECTOR << 8 | DOS
        int     DOS
        mov     [real_dos], bx
        mov     [real_dos + 2], es
        mov     dx, watch_dos
        mov     ax, DOS_SET_VECTOR << 8 | DOS
        int     DOS
        mov     al, MODE_256_COLOURS
        call    set_mode
.wait:
        call    exit_on_key
        jmp     .wait

watch_dos:
        cmp     ah, DOS_EXIT
        jne     .pass_on
        push    ax
        mov     ah, VIDEO_GET_MODE
        int     BIOS_VIDEO
        cmp     al, MODE_TEXT
        jne     .checked
        mov     ah, KEYBOARD_PEEK
        int     BIOS_KEYBOARD
        jnz     .checked
        mov     si, all_is_well
        call    print
.checked:
        pop     ax
.pass_on:
        jmp     far [real_dos]

        section .data

real_dos:       dd 0
all_is_well:    db "text mode, no key", 0
