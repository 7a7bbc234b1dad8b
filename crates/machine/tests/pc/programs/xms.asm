; The XMS driver: the high memory area, blocks, and moves.

%macro xms 1
        mov     ah, %1
        call    far [entry]
%endmacro

%macro xms_ok 1
        xms     %1
        expect  ax, 1
%endmacro

%macro xms_error 2
        xms     %1
        expect  ax, 0
        expect  bl, %2
%endmacro

        org     100h
        bios    2Fh, 4300h
        expect  al, 80h
        bios    2Fh, 4310h
        mov     [entry], bx
        mov     [entry + 2], es
        expect  dword [es:bx], 909003EBh
        xms     00h
        expect  ax, 0300h
        bios    15h, 8800h
        expect  ax, 0

        xms_ok  01h
        xms_error 01h, 91h
        xms_ok  03h
        xms_ok  05h
        set_segment fs, 0FFFFh
        mov     word [fs:510h], "hi"
        xms_error 04h, 94h
        xms_ok  06h
        xms_error 07h, 0
        expect  word [fs:510h], 0
        xms_ok  02h
        xms_error 10h, 0B1h

        xms     08h
        expect  ax, 15296
        inc     dx
        xms_error 09h, 0A0h
        mov     dx, 100
        xms_ok  09h
        mov     [store + 10], dx
        mov     [fetch + 4], dx
        mov     edx, 1
        xms_ok  89h                     ; in the way of the first

        mov     [store + 8], cs
        mov     si, store
        xms_ok  0Bh
        inc     dword [store]
        xms_error 0Bh, 0A7h
        inc     word [store + 4]
        mov     byte [store + 5], 1
        xms_error 0Bh, 0A3h

        mov     dx, [fetch + 4]
        xms_ok  0Ch
        expect  dx, 11h
        expect  bx, 0
        mov     dx, [fetch + 4]
        xms_error 0Ah, 0ABh
        xms_ok  0Dh
        xms_error 0Dh, 0AAh
        mov     bx, 200
        xms_ok  0Fh
        xms_ok  0Eh
        expect  dx, 200
        expect  bx, 126
        xms     88h
        expect  eax, 15296 - 301
        expect  edx, 15296 - 201

; The block has moved with its contents, and they go straight to the screen.
        mov     si, fetch
        xms_ok  0Bh
        set_segment es, 0B800h
        expect  dword [es:2], "abcd"
        mov     dx, [fetch + 4]
        xms_ok  0Ah
        xms_error 0Ah, 0A2h
        pass

entry:  dd      0
text:   db      "abcd"
store:  dd      4
        dw      0, text, 0, 0
        dd      100 * 1024 - 4
fetch:  dd      4
        dw      0
        dd      100 * 1024 - 4
        dw      0, 2, 0B800h
