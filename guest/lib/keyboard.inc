; How every effect ends: on a key.

%ifndef KEYBOARD_INC
%define KEYBOARD_INC

%include "lib/dos.inc"
%include "lib/vga.inc"

BIOS_KEYBOARD           equ 16h         ; the interrupt; AH picks the service
KEYBOARD_READ           equ 00h
KEYBOARD_PEEK           equ 01h         ; sets the zero flag if no key waits

        section .text

; exit_on_key: if a key waits, takes it, returns to text mode and exits.
;   Clobbers: AX
exit_on_key:
        mov     ah, KEYBOARD_PEEK
        int     BIOS_KEYBOARD
        jnz     .leave
        ret
.leave:
        mov     ah, KEYBOARD_READ       ; or it would turn up at the DOS prompt
        int     BIOS_KEYBOARD
        mov     al, MODE_TEXT
        call    set_mode
        mov     ax, DOS_EXIT << 8 | STATUS_SUCCESS
        int     DOS

%endif
