; What each key of the US keyboard types: a row for each scancode, with the key alone and with Shift, Ctrl and Alt.
; Zero types nothing.

SHIFT_COLUMN    equ 2
CTRL_COLUMN     equ 4
ALT_COLUMN      equ 6

%assign scan 0                          ; the scancode of the next row, times 100h

%macro row 4
        dw      %1, %2, %3, %4
%assign scan scan + 100h
%endmacro

%macro silent 1
%rep %1
        row     0, 0, 0, 0
%endrep
%endmacro

; A key's two characters, and its control character if it has one.
%macro symbol 2
        row     scan + %1, scan + %2, 0, scan
%endmacro
%macro symbol 3
        row     scan + %1, scan + %2, scan + %3, scan
%endmacro

%macro letters 1-*
%rep %0
        symbol  %1, %1 - 20h, %1 - 60h
%rotate 1
%endrep
%endmacro

; The same for the top row, where Alt has codes of its own.
%macro digit 2
        row     scan + %1, scan + %2, 0, scan + 7600h
%endmacro
%macro digit 3
        row     scan + %1, scan + %2, scan + %3, scan + 7600h
%endmacro

; A keypad key's character, and its scancode with Ctrl.
%macro keypad 2
        row     scan, scan + %1, %2 << 8, 0
%endmacro

keymap: silent  1
        symbol  1Bh, 1Bh, 1Bh                   ; Esc
        digit   '1', '!'
        digit   '2', '@', 00h
        digit   '3', '#'
        digit   '4', '$'
        digit   '5', '%'
        digit   '6', '^', 1Eh
        digit   '7', '&'
        digit   '8', '*'
        digit   '9', '('
        digit   '0', ')'
        digit   '-', '_', 1Fh
        digit   '=', '+'
        symbol  08h, 08h, 7Fh                   ; Backspace
        row     0F09h, 0F00h, 9400h, 0A500h     ; Tab
        letters 'q', 'w', 'e', 'r', 't', 'y', 'u', 'i', 'o', 'p'
        symbol  '[', '{', 1Bh
        symbol  ']', '}', 1Dh
        symbol  0Dh, 0Dh, 0Ah                   ; Enter
        silent  1                               ; Ctrl
        letters 'a', 's', 'd', 'f', 'g', 'h', 'j', 'k', 'l'
        symbol  ';', ':'
        symbol  "'", '"'
        symbol  '`', '~'
        silent  1                               ; left Shift
        symbol  '\', '|', 1Ch
        letters 'z', 'x', 'c', 'v', 'b', 'n', 'm'
        symbol  ',', '<'
        symbol  '.', '>'
        symbol  '/', '?'
        silent  1                               ; right Shift
        row     372Ah, 372Ah, 9600h, 3700h      ; keypad *
        silent  1                               ; Alt
        row     3920h, 3920h, 3920h, 3920h      ; Space
        silent  1                               ; Caps Lock
%rep 10                                         ; F1 to F10
        row     scan, scan + 1900h, scan + 2300h, scan + 2D00h
%endrep
        silent  2                               ; Num Lock, Scroll Lock
        keypad  '7', 77h
        keypad  '8', 8Dh
        keypad  '9', 84h
        row     4A2Dh, 4A2Dh, 8E00h, 4A00h      ; keypad -
        keypad  '4', 73h
        keypad  '5', 8Fh
        keypad  '6', 74h
        row     4E2Bh, 4E2Bh, 9000h, 4E00h      ; keypad +
        keypad  '1', 75h
        keypad  '2', 91h
        keypad  '3', 76h
        keypad  '0', 92h
        keypad  '.', 93h
        silent  3
        row     8500h, 8700h, 8900h, 8B00h      ; F11
        row     8600h, 8800h, 8A00h, 8C00h      ; F12
KEYMAP_ROWS     equ scan >> 8
