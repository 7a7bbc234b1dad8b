; The functions of EMS 4.0 that move memory, and that map and then jump or call.

%include "ems.inc"

        org     100h
        mov     bx, 3
        ems     4300h
        set_segment fs, 0E000h
        mov     [request + 9], cs
        mov     [request + 12], dx
        map     0, 1

; Across the end of page 0, into the page that is mapped.
        mov     si, request
        ems     5700h
        expect  word [fs:0], "cd"
        mov     word [fs:0], "CD"
        mov     dword [text], "wxyz"
        ems     5701h
        expect  dword [text], "abCD"
        expect  word [fs:0], "yz"
        mov     word [request + 16], 2
        ems     5700h, 93h
        mov     word [request + 14], 4000h
        ems     5700h, 95h

        map     0, 2
        mov     dword [fs:0], 0CB1234B9h        ; mov cx, 1234h; retf
        map     0, 0
        mov     [call_request + 7], cs
        mov     [call_request + 12], cs
        mov     si, call_request
        ems     5600h
        expect  cx, 1234h
        expect  word [fs:0], "yz"
        expect  sp, 0FFFEh

        mov     [jump_request + 2], cs
        mov     [jump_request + 7], cs
        mov     si, jump_request
        bios    67h, 5500h
        fail
arrived:
        expect  byte [fs:0], 0B9h
        pass

text:           db "abcd"
request:        dd 4
                db 0
                dw 0, text, 0
                db 1
                dw 0, 3FFEh, 0
call_request:   dw 0, 0E000h
                db 1
                dw page_2, 0
                db 1
                dw page_1, 0
jump_request:   dw arrived, 0
                db 1
                dw page_2, 0
page_1:         dw 1, 0
page_2:         dw 2, 0
