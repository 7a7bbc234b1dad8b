; What the small programs in these tests begin with.
        org 100h

%macro dos 1                    ; function
        mov ah, %1
        int 21h
%endmacro

%macro exit 1                   ; status
        mov al, %1
        dos 4Ch
%endmacro

%macro putc 1                   ; character
        mov dl, %1
        dos 02h
%endmacro

%macro string 2+                ; register to point at the text, text
        jmp %%after
%%text: db %2
%%after:
        mov %1, %%text
%endmacro

%macro print 1+                 ; text
        string dx, %1, '$'
        dos 09h
%endmacro

%macro dos_path 2               ; function and AL, path
        string dx, %2, 0
        xor cx, cx
        mov ax, %1
        int 21h
%endmacro

%macro mode 1                   ; also points ES at video memory
        mov ax, %1
        int 10h
        mov ax, 0A000h
        mov es, ax
%endmacro

%macro fill 1                   ; colour, for all of mode 13h
        xor di, di
        mov cx, 320 * 200
        mov al, %1
        rep stosb
%endmacro

%macro retrace 0-1 1            ; how many vertical retraces to wait for
        mov cx, %1
        mov dx, 3DAh
%%in_retrace:
        in al, dx
        test al, 8
        jnz %%in_retrace
%%in_picture:
        in al, dx
        test al, 8
        jz %%in_picture
        loop %%in_retrace
%endmacro

%macro open_argument 1          ; access mode; opens the command line as a path, into BX, or exits with DOS's error
        mov bl, [80h]
        xor bh, bh
        mov [81h + bx], bh
        mov dx, 82h
        mov al, %1
        dos 3Dh
        exit_on_error
        mov bx, ax
%endmacro

%macro exit_on_error 0
        jnc %%fine
        dos 4Ch
%%fine:
%endmacro

%macro type_file 0              ; copies the start of file BX to stdout
        mov dx, 8000h
        mov cx, 1000
        dos 3Fh
        mov cx, ax
        mov bx, 1
        dos 40h
%endmacro

