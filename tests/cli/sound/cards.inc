; Macros with which the tests play sounds.

%macro port 2-*                 ; port, bytes to write
        mov dx, %1
%rep %0 - 1
        mov al, %2
        out dx, al
%rotate 1
%endrep
%endmacro

%macro fm 2-*                   ; register, value, and so on; the second bank begins at 100h
%rep %0 / 2
        port 388h + 2 * ((%1) >> 8), (%1) & 0FFh
        port 389h + 2 * ((%1) >> 8), %2
%rotate 2
%endrep
%endmacro

%macro fm_sine 1                ; operator, which then starts and stops at once
        fm 20h + %1, 21h, 60h + %1, 0F0h, 80h + %1, 0Fh
%endmacro

%macro mixer 2                  ; register, value
        port 224h, %1
        port 225h, %2
%endmacro

%macro dsp 1+                   ; bytes for the Sound Blaster
        port 22Ch, %1
%endmacro

%define low_high(word) (word) & 0FFh, (word) >> 8
%define high_low(word) (word) >> 8, (word) & 0FFh

%macro sleep 1                  ; milliseconds
        mov cx, (%1) * 1000 >> 16
        mov dx, (%1) * 1000 & 0FFFFh
        mov ah, 86h
        int 15h
%endmacro

%macro wave 2+                  ; times, bytes; fills memory from 20000h with them
        string si, %2
        push 2000h
        pop es
        xor di, di
        mov bx, %1
%%next: push si
        mov cx, %%end - %%start
        rep movsb
        pop si
        dec bx
        jnz %%next
        jmp %%end
%%start: db %2
%%end:
%endmacro

%macro dma_bytes 2              ; mode, length; from 20000h
        port 0Bh, %1 | 1
        port 02h, 0, 0
        port 03h, low_high(%2 - 1)
        port 83h, 2
        port 0Ah, 1
%endmacro

%macro dma_words 2              ; the same
        port 0D6h, %1 | 1
        port 0C4h, 0, 0
        port 0C6h, low_high(%2 - 1)
        port 8Bh, 2
        port 0D4h, 1
%endmacro

ONCE    equ 48h
REPEAT  equ 58h

%macro square 2+                ; cycles, the code that outputs BL; 500 Hz, by the timer
        port 43h, 34h
        port 40h, low_high(1193)
        mov si, 2 * %1
        mov bl, 40h
%%next: hlt
        %2
        xor bl, 80h
        dec si
        jnz %%next
%endmacro
