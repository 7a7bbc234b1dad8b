; Folders and searches. The root holds A.TXT, B.TXT and a file whose name DOS cannot show.

        org     100h
        FOUND   equ 80h + 1Eh
%macro find 2
        name    dx, %1
        mov     cx, %2
        dos_ok  4E00h
%endmacro
        dos     1900h
        expect  al, 2
        name    dx, "sub"
        dos_error 3B00h, 3
        dos_ok  3900h
        dos_ok  4300h
        expect  cx, 10h
        find    "*.*", 0
        expect_bytes FOUND - 4, 1, 0, 0, 0, "A.TXT", 0
        name    dx, "a.txt"
        dos_ok  4100h                           ; deleting does not upset a search
        dos_ok  4F00h
        expect_bytes FOUND, "B.TXT", 0
        dos_error 4F00h, 12h
        find    "s?b", 10h
        expect  byte [80h + 15h], 10h
        name    dx, "*.com"
        dos_error 4E00h, 12h

        name    dx, "sub"
        dos_ok  3B00h
        mov     si, buffer
        mov     dl, 0
        dos_ok  4700h
        expect_bytes buffer, "SUB", 0
        find    "*.*", 10h
        expect_bytes FOUND, ".", 0
        find    "..\b.*", 0
        name    si, "../x.y"
        mov     di, buffer
        dos_ok  6000h
        expect_bytes buffer, "C:\X.Y", 0
        name    dx, "\SUB"
        dos_error 3A00h, 10h
        name    dx, "..\.."
        dos_error 3B00h, 3
        name    dx, ".."
        dos_ok  3B00h
        name    dx, "sub"
        dos_ok  3A00h

        mov     byte [buffer], 0
        mov     dx, buffer
        dos_ok  5A00h
        dos_ok  4300h
        expect  cx, 20h
        name    si, " read*.me too"
        mov     di, buffer
        dos     2901h
        expect  al, 1
        expect  byte [si], " "
        expect_bytes buffer, 0, "READ????ME "
        mov     dl, 1
        dos     3600h
        expect  ax, 0FFFFh
        pass
buffer:
