; Writes a file through an FCB, and reads it back in sequence, at random and in blocks.

        org     100h
%macro fcb_call 2                       ; function, and the AL that it must give
        mov     dx, fcb
        dos     (%1) << 8
        expect  al, %2
%endmacro
        fcb_call 0Fh, 0FFh
        fcb_call 16h, 0
        expect  byte [fcb], 3
        mov     dx, text
        dos     1A00h
        mov     word [fcb + 0Eh], 5
        mov     cx, 2
        fcb_call 28h, 0
        expect  word [fcb + 10h], 10
        expect  byte [fcb + 21h], 2
        fcb_call 10h, 0

        mov     dx, buffer
        dos     1A00h
        fcb_call 0Fh, 0
        expect  word [fcb + 0Eh], 128
        mov     word [fcb + 0Eh], 4
        mov     byte [fcb + 20h], 0
        fcb_call 14h, 0
        fcb_call 14h, 0
        expect_bytes buffer, "4567"
        fcb_call 14h, 3                 ; part of a record
        expect_bytes buffer, "89", 0, 0
        fcb_call 14h, 1                 ; the end
        mov     byte [fcb + 21h], 0
        fcb_call 21h, 0
        expect_bytes buffer, "0123"
        expect  byte [fcb + 20h], 0
        mov     cx, 9
        fcb_call 27h, 3
        expect  cx, 3

        mov     byte [fcb + 21h], 1
        xor     cx, cx
        fcb_call 28h, 0                 ; cuts the file
        mov     byte [fcb + 21h], 9
        fcb_call 23h, 0
        expect  byte [fcb + 21h], 1
        mov     dx, 0FFFEh
        dos     1A00h
        fcb_call 21h, 2                 ; no room in the segment
        pass
text:   db      "0123456789"
fcb:    db      0, "records dat"
        times   25 db 0
buffer:
