; What DOS's console does on the screen: line feeds, escape sequences and its colour in graphics modes.

        org     100h
%macro print 1+
        mov     dx, %%text
        jmp     %%end
%%text: db      %1, "$"
%%end:  dos     0900h
%endmacro

; Row, column, character, attribute.
%macro expect_cell 4
        expect  word [es:(%1 * 80 + %2) * 2], %4 << 8 | %3
%endmacro

        set_segment es, 0B800h
        print   `ab\nc\e(`
        expect_cell 1, 0, "c", 07h              ; a lone line feed starts a new line
        expect_cell 1, 1, 1Bh, 07h              ; an escape that starts no sequence is shown
        print   `\e[5;1`
        print   `0H\e[1;33;44mx\e[s\e[2A\e[3Cy\e[0m\e[u\e[Bz\e[2Dw\e[=7h`
        expect_cell 4, 9, "x", 1Eh
        expect_cell 2, 13, "y", 1Eh
        expect_cell 5, 10, "z", 07h
        expect_cell 5, 9, "w", 07h
        print   `\e[41m\e[K\e[999;999H\e[D!`
        expect_cell 5, 9, "w", 07h
        expect_cell 5, 10, " ", 47h
        expect_cell 24, 78, "!", 47h
        print   `\e[m\e[2Jq`
        expect_cell 0, 0, "q", 07h
        expect_cell 4, 9, " ", 07h

        bios    10h, 13h
        print   0DBh
        set_segment es, 0A000h
        expect  byte [es:0], 15
        pass
